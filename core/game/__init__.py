"""Payoffs as functions of the state, whichever way the scenario described them."""

from core.game.build import build_game
from core.game.model import Game

__all__ = ["Game", "build_game"]
