"""Unit inference: what each operator makes of its operands, and the facts that it states."""
