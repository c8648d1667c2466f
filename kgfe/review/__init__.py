"""What a model validator asks of a finished set: evidence, a holdout, and changes by hand."""

from kgfe.review.curation import curate
from kgfe.review.holdout import Evaluation, evaluate
from kgfe.review.trials import Review, Trial

__all__ = ["Evaluation", "Review", "Trial", "curate", "evaluate"]
