"""A finished deal as plain text that people can read, retype and have checked. See docs/contributors/formats.md."""

from guandan_engine.record.model import LARGEST, Problem, Record, RecordError
from guandan_engine.record.reader import read_record
from guandan_engine.record.writer import write_record

__all__ = ["LARGEST", "Problem", "Record", "RecordError", "read_record", "write_record"]
