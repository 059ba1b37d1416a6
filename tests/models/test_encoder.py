import subprocess
import sys

import numpy as np
import pytest

from tapseek import TapseekError, demo
from tapseek.models import encoder
from tapseek.models.encoder import ImageEncoder, TextEncoder, prepare, unit


def test_the_8_bit_encoder_agrees_with_open_clip():
    import open_clip
    import torch

    model, _, transform = open_clip.create_model_and_transforms("ViT-B-32-quickgelu", "openai")
    pictures = [picture.rotate(5) for picture in demo.calibration_pictures()[:6]]
    texts = ["A man's T-shirt, in a café", "12:30 on AC/DC's stage!"]
    with torch.no_grad():
        seen = unit(model.eval().encode_image(torch.stack([transform(picture) for picture in pictures])).numpy())
        read = unit(model.encode_text(open_clip.get_tokenizer("ViT-B-32-quickgelu")(texts)).numpy())
    assert np.sum(ImageEncoder("fast").embed(pictures) * seen, axis=1).mean() > 0.96
    assert np.sum(TextEncoder.of("fast").embed_all(texts) * read, axis=1).min() > 0.99


def test_words_past_the_models_context_still_count():
    embed, opening = TextEncoder.of("fast").embed, "it was a long time ago and " * 14
    rabbit = embed("a cartoon rabbit")
    assert embed(opening + "a cartoon rabbit") @ rabbit > embed(opening + "a red motorbike") @ rabbit


def test_searching_imports_neither_torch_nor_telemetry(collection_path):
    script = "import sys, tapseek; tapseek.open(sys.argv[1]).search('a cat')\n"
    script += "print(*(name for name, module in sys.modules.items() if module))"
    modules = subprocess.run(
        [sys.executable, "-c", script, collection_path], capture_output=True, text=True
    ).stdout.split()
    assert "openvino" in modules
    assert not {"torch", "openvino_telemetry"} & set(modules)


def test_getting_a_model_ready_leaves_standard_output_to_the_command(tmp_path, monkeypatch, capfd):
    name = prepare("fast").name
    ready = encoder._folder(name)

    def quantise(name, folder):  # the real one takes a minute
        print("Statistics collection")
        for path in ready.glob("t*"):
            (folder / path.name).symlink_to(path)

    monkeypatch.setattr("tapseek.models.quantise.quantise", quantise)
    monkeypatch.setattr(encoder, "typical_queries", lambda: ["a cat"])
    monkeypatch.setattr(encoder, "cache_folder", lambda: tmp_path)
    (tmp_path / "encoders").mkdir()
    encoder._build(name)
    printed = capfd.readouterr()
    assert printed.out == "" and "Getting the model ready" in printed.err


def test_an_unknown_model_is_refused_with_the_form_to_use():
    with pytest.raises(TapseekError, match="ARCHITECTURE/WEIGHTS"):
        prepare("quick")
