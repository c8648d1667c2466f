"""The audit of features that were written anywhere."""

from kgfe.auditing.auditor import audit
from kgfe.auditing.result import Audit

__all__ = ["Audit", "audit"]
