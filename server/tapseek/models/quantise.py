"""Makes the 8-bit copy of an open_clip model. It runs in a process of its own, so that no other needs torch."""

import hashlib
import logging
import warnings
from pathlib import Path

import numpy as np
import torch

from tapseek import demo
from tapseek.models import towers
from tapseek.models.inference import openvino
from tapseek.models.record import ModelRecord


def quantise(name: str, folder: Path) -> None:
    """Write the image and text networks, the tokenizer and the model's record into `folder`."""
    import nncf  # only after `inference` has switched its telemetry off

    nncf.set_log_level(logging.ERROR)
    warnings.simplefilter("ignore")  # of deprecations inside the exporters, which no user can act on
    torch.backends.mha.set_fastpath_enabled(False)  # the fused attention operator cannot be exported

    model = towers.load_model(name)
    tokenizer = towers.load_tokenizer(name)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)

    tower = towers.ImageTower(model)
    samples = [tower.preprocessing.pixels(picture)[None].copy() for picture in demo.calibration_pictures()]
    image = nncf.quantize(
        _convert(tower, torch.from_numpy(samples[0])),
        nncf.Dataset(samples),
        subset_size=len(samples),
        model_type=nncf.ModelType.TRANSFORMER,
        advanced_parameters=nncf.AdvancedQuantizationParameters(
            smooth_quant_alphas=nncf.AdvancedSmoothQuantParameters(matmul=0.6)
        ),
    )
    openvino.save_model(image, folder / "image.xml", compress_to_fp16=False)

    tokens = torch.from_numpy(np.array([tokenizer.encode("a photo").ids]))
    text = nncf.compress_weights(_convert(towers.TextTower(model), tokens), mode=nncf.CompressWeightsMode.INT8_ASYM)
    openvino.save_model(text, folder / "text.xml", compress_to_fp16=False)

    digest = hashlib.sha256((folder / "image.bin").read_bytes() + (folder / "text.bin").read_bytes())
    record = ModelRecord(
        name=name, dimensions=image.output().shape[-1], preprocessing=tower.preprocessing, digest=digest.hexdigest()
    )
    (folder / "model.json").write_text(record.model_dump_json(indent=2))


def _convert(tower: torch.nn.Module, example: torch.Tensor) -> openvino.Model:
    with torch.no_grad():
        return openvino.convert_model(torch.export.export(tower.eval(), (example,)), input=list(example.shape))
