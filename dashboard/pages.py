"""The pages, in the order of the navigation."""

from dashboard.explore.page import PAGE as EXPLORE
from dashboard.lessons.page import PAGE as LESSONS
from dashboard.play.page import PAGE as PLAY
from dashboard.replay.page import PAGE as CLASS
from dashboard.sweep.page import PAGE as SWEEP
from dashboard.theorem.page import PAGE as THEOREM

PAGES = {page.path: page for page in (EXPLORE, THEOREM, SWEEP, PLAY, CLASS, LESSONS)}
