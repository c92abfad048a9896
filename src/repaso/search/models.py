"""The models behind search by meaning, and where they come from. Only `download` uses the network."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from repaso.errors import RepasoError
from repaso.places import expanded

if TYPE_CHECKING:
    from repaso.search.encoder import Encoder

PACKAGES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
# The first of these that a model has. The quantised one is a quarter of the size, and quicker.
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"


class ModelUnusable(RepasoError):
    pass


def is_at_hand(model: str) -> bool:
    """`model` is a folder, or a name on Hugging Face."""
    if missing := [package for package in PACKAGES if not find_spec(package)]:
        raise ModelUnusable(
            f"Search by meaning needs {', '.join(missing)}. Set semantic = false under [search], or install the "
            "semantic extra as described in: repaso help search"
        )
    if _is_folder(model) and not _files(model):
        raise ModelUnusable(
            f"{model} must hold {TOKENIZER} and one of {', '.join(WEIGHTS)}. Correct it under [search]."
        )
    return bool(_files(model))


@cache
def load(model: str) -> "Encoder":
    files = _files(model) if is_at_hand(model) else None
    if not files:
        raise ModelUnusable(f"The model {model} has not been downloaded. Get it with: repaso search --index")
    from repaso.search.encoder import Encoder

    try:
        return Encoder(*files)
    except Exception as error:  # Neither library's errors have a narrower base.
        raise ModelUnusable(f"{model} cannot be loaded: {error}. Delete {files[0]}, and get it again.") from None


def hub_address() -> str:
    from huggingface_hub import constants

    return str(constants.ENDPOINT)


def download(model: str) -> None:
    from huggingface_hub import hf_hub_download

    problem = None
    for name in WEIGHTS:
        try:
            for file in (name, TOKENIZER):
                hf_hub_download(model, file, token=False)
            return
        except Exception as error:  # Those of HTTP, of the disk and of the hub have no common base.
            problem = str(error.__cause__ or error).strip().partition("\n")[0]
    raise ModelUnusable(
        f"{model} could not be downloaded in ONNX form from {hub_address()} ({problem}). Check the network and the "
        "name under [search], or name a folder there that holds the model."
    )


def _is_folder(model: str) -> bool:
    return model.startswith(("/", "~", "$"))


def _files(model: str) -> tuple[Path, Path] | None:
    weights, tokenizer = next(filter(None, (_file(model, name) for name in WEIGHTS)), None), _file(model, TOKENIZER)
    return (weights, tokenizer) if weights and tokenizer else None


def _file(model: str, name: str) -> Path | None:
    if _is_folder(model):
        return path if (path := expanded(model) / name).is_file() else None
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(model, name)
    return Path(found) if isinstance(found, str) else None
