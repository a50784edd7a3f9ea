"""The pages, in the order of the navigation."""

from dashboard.explore.page import PAGE as EXPLORE

PAGES = {page.path: page for page in (EXPLORE,)}
