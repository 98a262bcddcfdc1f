from .pages import notebook_view as notebook_view
from .pages import report_page as report_page
from .workflows import report as report
from .workflows import report_document as report_document
