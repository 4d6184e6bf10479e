"""The ways to score a text, by name."""

from .blend import Blend
from .gzip_exact import ExactNeighbours
from .gzip_knn import GzipNeighbours
from .nb import NaiveBayes
from .ppm import PartialMatching
from .protocol import Method
from .svm import SupportVectors

METHODS: dict[str, type[Method]] = {
    "blend": Blend,
    "nb": NaiveBayes,
    "gzip": GzipNeighbours,
    "gzip-exact": ExactNeighbours,
    "ppm": PartialMatching,
    "svm": SupportVectors,
}
DEFAULT_METHODS = ("blend", "nb", "gzip")
NEIGHBOUR_METHODS = ("gzip", "gzip-exact")
BLEND_PARTNERS = ("ppm", "pretrained")  # `blend` draws on these where a model holds them
