from evaluators.reading.columns import Columns as Columns
from evaluators.reading.columns import Role as Role
