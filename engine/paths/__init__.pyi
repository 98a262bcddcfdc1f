from .flow import Flow as Flow
