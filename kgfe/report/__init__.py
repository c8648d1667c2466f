"""One summary of a set of features, and the forms in which people read it."""

from kgfe.report.document import Report

__all__ = ["Report"]
