"""The owner of the object detector: DETR (Carion et al., 2020), which knows people and 79 everyday things."""

import os

from PIL.Image import Image

from tapseek.errors import TapseekError, blaming_the_model

MODEL = "facebook/detr-resnet-50"
SHORT_SIDE = 480
CONFIDENCE = 0.9


def fetch_detector() -> None:
    """Download the model unless it is in the cache. In a worker, a download would look like a hang."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    try:
        for name in ("config.json", "preprocessor_config.json", "model.safetensors"):
            hf_hub_download(MODEL, name)
    except OSError as error:
        raise TapseekError(f"The object detector {MODEL} could not be downloaded: {error}") from error


class Detector:
    def __init__(self, threads: int, cuda: bool = False) -> None:
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.set_num_threads(threads)
        size = {"shortest_edge": SHORT_SIDE, "longest_edge": 2 * SHORT_SIDE}
        self._processor = transformers.AutoImageProcessor.from_pretrained(MODEL, size=size)
        network = transformers.AutoModelForObjectDetection.from_pretrained(MODEL)
        self._network = network.requires_grad_(False).eval().to("cuda" if cuda else "cpu")

    @blaming_the_model()
    def detect(self, image: Image) -> list[str]:
        """A name for each thing in the picture, so two people give "person" twice."""
        outputs = self._network(**self._processor(images=image, return_tensors="pt").to(self._network.device))
        (found,) = self._processor.post_process_object_detection(outputs, threshold=CONFIDENCE)
        return sorted(self._network.config.id2label[label] for label in found["labels"].tolist())
