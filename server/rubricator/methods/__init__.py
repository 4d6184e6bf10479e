"""The ways to score a text, by name."""

from .blend import Blend
from .gzip_exact import ExactNeighbours
from .gzip_knn import GzipNeighbours
from .lda import Topics
from .lsa import LatentSemantics
from .nb import NaiveBayes
from .ppm import PartialMatching
from .pretrained import Pretrained
from .protocol import Method
from .svm import SupportVectors
from .word2vec import WordVectors

METHODS: dict[str, type[Method]] = {
    "blend": Blend,
    "nb": NaiveBayes,
    "gzip": GzipNeighbours,
    "gzip-exact": ExactNeighbours,
    "ppm": PartialMatching,
    "svm": SupportVectors,
    "lsa": LatentSemantics,
    "lda": Topics,
    "word2vec": WordVectors,
    "pretrained": Pretrained,
}
DEFAULT_METHODS = ("blend", "nb", "gzip")
NEIGHBOUR_METHODS = ("gzip", "gzip-exact")
ANY_LANGUAGE = "pretrained"
BLEND_PARTNERS = ("ppm", ANY_LANGUAGE)  # `blend` draws on these where a model holds them
