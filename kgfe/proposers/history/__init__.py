"""Proposes aggregates of related tables and of a table's earlier rows."""

from kgfe.proposers.history.history_proposer import build

__all__ = ["build"]
