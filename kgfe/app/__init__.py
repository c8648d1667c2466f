"""The workbench: kgfe in a browser, on the user's own machine."""

from importlib.util import find_spec

from kgfe.errors import KgfeError

if not all(map(find_spec, ("flask", "waitress"))):
    raise KgfeError('The app needs its extra. Install it with: pip install "kgfe[app]"')

from kgfe.app.server import serve

__all__ = ["serve"]
