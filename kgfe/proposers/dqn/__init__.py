"""KRAFT's generator: a deep Q-network that chooses a transformation and its operands.

Read `actions` (what it may do), `episode` (states and rewards), `network` (how it acts), `agent`
(how it learns) and `dqn_proposer` (its place in the search), in that order.
"""

from kgfe.proposers.dqn.dqn_proposer import build
from kgfe.proposers.dqn.network import start

__all__ = ["build", "start"]
