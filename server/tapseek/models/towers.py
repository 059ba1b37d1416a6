"""The owner of torch and open_clip: a model's two towers as plain modules, and its tokenizer."""

import string
from collections.abc import Sequence

import numpy as np
import open_clip
import torch
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, normalizers

from tapseek.errors import TapseekError, blaming_the_model
from tapseek.models.record import Preprocessing


class ImageTower(torch.nn.Module):
    """From a batch of 8-bit RGB pictures, channels last, to embeddings."""

    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.preprocessing = Preprocessing.model_validate(open_clip.get_model_preprocess_cfg(model))
        self.visual = model.get_submodule("visual")
        self.mean = torch.nn.Buffer(255 * torch.tensor(self.preprocessing.mean).view(3, 1, 1))
        self.std = torch.nn.Buffer(255 * torch.tensor(self.preprocessing.std).view(3, 1, 1))

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        return self.visual((pixels.permute(0, 3, 1, 2).to(self.mean.dtype) - self.mean) / self.std)


class TextTower(torch.nn.Module):
    def __init__(self, model: open_clip.CLIP) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.model.encode_text(tokens)


class CudaNetwork:
    """The image tower in half precision on the GPU."""

    def __init__(self, name: str) -> None:
        self._tower = ImageTower(load_model(name)).half().cuda()

    def __call__(self, batch: NDArray[np.uint8]) -> NDArray[np.float32]:
        with blaming_the_model(), torch.inference_mode():
            return self._tower(torch.from_numpy(batch).cuda()).float().cpu().numpy()


def load_model(name: str) -> open_clip.CLIP:
    architecture, weights = name.split("/", 1)
    tags = open_clip.list_pretrained_tags_by_model(architecture)
    if weights not in tags:
        known = f"its weights are {', '.join(tags)}" if tags else "open_clip.list_pretrained() lists the models"
        raise TapseekError(f"open_clip has no model {name}; {known}.")
    # OpenAI's weights need QuickGELU, and open_clip only warns when the architecture's name lacks it.
    quick_gelu = open_clip.get_pretrained_cfg(architecture, weights).get("quick_gelu", False)
    try:
        model = open_clip.create_model(architecture, weights, force_quick_gelu=quick_gelu, require_pretrained=True)
    except (OSError, RuntimeError) as error:
        raise TapseekError(f"Could not download {name}. The first use of a model needs the internet: {error}") from None
    return model.eval()


def load_tokenizer(name: str) -> Tokenizer:
    """open_clip's tokenizer with its cleaning and padding built in, so that it can be saved and used without torch."""
    from transformers import CLIPTokenizer, PreTrainedTokenizerFast

    architecture = name.split("/")[0]
    config = open_clip.get_model_config(architecture)["text_cfg"]
    if config.get("tokenizer_kwargs", {}).get("strip_sep_token"):
        raise TapseekError(f"The tokenizer of {name} cannot be used without torch. Choose another model.")
    if repository := config.get("hf_tokenizer_name"):
        source = PreTrainedTokenizerFast.from_pretrained(repository)
        padding, cleaning = source.pad_token_id, config.get("tokenizer_kwargs", {}).get("clean", "whitespace")
    else:
        simple = open_clip.get_tokenizer(architecture)
        first, last = "<start_of_text>", "<end_of_text>"
        source = CLIPTokenizer(
            simple.encoder, list(simple.bpe_ranks), bos_token=first, eos_token=last, unk_token=last, pad_token=last
        )
        padding, cleaning = 0, "lower"
    tokenizer: Tokenizer = source.backend_tokenizer
    own = [tokenizer.normalizer] if tokenizer.normalizer else []
    tokenizer.normalizer = normalizers.Sequence([*_cleaning(cleaning), *own])
    length = config.get("context_length", 77)
    tokenizer.enable_truncation(length, stride=length // 4)
    tokenizer.enable_padding(length=length, pad_id=padding)
    return tokenizer


def _cleaning(kind: str) -> Sequence[normalizers.Normalizer]:
    # Tablet keyboards type curly quotes, which the models never saw.
    steps = [
        normalizers.NFKC(),
        normalizers.Replace(Regex("[\u2018\u2019]"), "'"),
        normalizers.Replace(Regex("[\u201c\u201d]"), '"'),
    ]
    if kind == "canonicalize":
        punctuation = "".join("\\" + mark for mark in string.punctuation)
        steps += [normalizers.Replace("_", " "), normalizers.Replace(Regex(f"[{punctuation}]"), "")]
    if kind != "whitespace":
        steps.append(normalizers.Lowercase())
    return [*steps, normalizers.Replace(Regex(r"\s+"), " "), normalizers.Strip()]
