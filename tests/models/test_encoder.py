import subprocess
import sys

import numpy as np
import pytest

from tapseek import TapseekError, demo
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
    encoder, opening = TextEncoder.of("fast"), "it was a long time ago and " * 14
    rabbit = encoder.embed("a cartoon rabbit")
    assert encoder.embed(opening + "a cartoon rabbit") @ rabbit > encoder.embed(opening + "a red motorbike") @ rabbit


def test_searching_imports_neither_torch_nor_telemetry(collection_path):
    script = "import sys, tapseek; tapseek.open(sys.argv[1]).search('a cat')\n"
    script += "print(*(name for name, module in sys.modules.items() if module))"
    modules = subprocess.run(
        [sys.executable, "-c", script, collection_path], capture_output=True, text=True
    ).stdout.split()
    assert "openvino" in modules
    assert not {"torch", "openvino_telemetry"} & set(modules)


def test_an_unknown_model_is_refused_with_the_form_to_use():
    with pytest.raises(TapseekError, match="ARCHITECTURE/WEIGHTS"):
        prepare("quick")
