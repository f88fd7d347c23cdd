"""Gas samples that tests share."""

from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.tables import TableSource
from faultlens.jobs.dga.diagnose import DiagnoseSpec, GasTable, diagnose

GASES = "H2,CH4,C2H6,C2H4,C2H2"
HEALTHY, HOT, ARCING = "8,4,2,1,0", "270,700,210,2060,25", "900,260,40,480,700"
LABORATORY = f"""transformer,date,{GASES}
North,2024-01-15,{HEALTHY}
South,2024-01-15,{HEALTHY}
North,2024-07-15,{HEALTHY}
South,2024-07-15,{HOT}
=1+1,2024-07-16,{ARCING}
"""


def assessed(text, context=None, **told):
    table = GasTable(TableSource(Path("cells"), text), **told)
    return diagnose(DiagnoseSpec(table), context or Context())
