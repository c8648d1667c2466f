"""The options that say which runs to make."""

import argparse
from pathlib import Path


def common_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folders", nargs="+", type=Path, help="tables, or folders of tables")
    parser.add_argument("--suite", action="store_true", help="only the tables in suite.txt")
    parser.add_argument("--model", default="lightgbm", choices=["lightgbm", "forest", "linear"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    return parser
