"""Send a simulation's events to the termos monitor, and read its results."""

from ._client import Client
from ._error import Error
from ._events import Fields, Node, Seconds, Value
from ._results import Record, read_summary, read_verdicts

__all__ = ["Client", "Error", "Fields", "Node", "Record", "Seconds", "Value", "read_summary", "read_verdicts"]
