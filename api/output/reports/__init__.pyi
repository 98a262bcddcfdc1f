from .pages import notebook_view as notebook_view
from .pages import report_page as report_page
from .pages import about as about
