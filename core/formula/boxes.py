"""Boxes cut by the simplex. A batch has shape (2, boxes, arms): the least and the greatest of each share."""

import numpy as np


def whole(arms: int) -> np.ndarray:
    return np.stack([np.zeros((1, arms)), np.ones((1, arms))])


def widths(boxes: np.ndarray, arms: np.ndarray | slice = slice(None)) -> np.ndarray:
    sides = np.asfortranarray((boxes[1] - boxes[0])[:, arms])  # NumPy is slow along many short rows
    return sides.max(axis=1)


def centres(boxes: np.ndarray) -> np.ndarray:
    """A point of the simplex in each box, shape (boxes, arms)."""
    low, sides = boxes[0], boxes[1] - boxes[0]
    part = (1 - low.sum(axis=1)) / np.maximum(sides.sum(axis=1), np.finfo(float).tiny)
    return low + sides * part.clip(0, 1)[:, None]


def halved(boxes: np.ndarray, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """Each box cut across its longest weighted side, and both halves shrunk to fit the simplex."""
    sides = boxes[1] - boxes[0]
    cut = np.arange(sides.shape[1]) == (sides * weights).argmax(axis=1)[:, None]
    middle = (boxes[0] + boxes[1]) / 2
    low = np.vstack([boxes[0], np.where(cut, middle, boxes[0])])
    high = np.vstack([np.where(cut, middle, boxes[1]), boxes[1]])
    room, excess = 1 - low.sum(axis=1, keepdims=True), high.sum(axis=1, keepdims=True) - 1
    return np.stack([np.maximum(low, high - excess.clip(0)), np.minimum(high, low + room.clip(0))])


def linear_maximum(boxes: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """The greatest slopes·x in each box: what the least shares leave over goes to the steepest arms first.

    `slopes` is finite, of shape (arms,) or (boxes, arms).
    """
    order = np.argsort(-slopes, axis=-1)
    index = (slice(None), order) if slopes.ndim == 1 else (np.arange(len(order))[:, None], order)
    sides = (boxes[1] - boxes[0])[index]
    left = 1 - boxes[0].sum(axis=1, keepdims=True) - (sides.cumsum(axis=1) - sides)
    return ((boxes[0][index] + left.clip(0, sides)) * -np.sort(-slopes, axis=-1)).sum(axis=1)
