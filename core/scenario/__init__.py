"""The scenario, and the forms in which it travels: files, links and the catalogue."""

from core.scenario.model import Scenario

__all__ = ["Scenario"]
