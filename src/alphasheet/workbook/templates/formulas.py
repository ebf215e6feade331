"""The statistics of `core/` as spreadsheet formulas, which work in Excel 2016 and LibreOffice 7.4 alike."""

from alphasheet.core.advice import FALSE_ALARMS, SOUND_SPREAD
from alphasheet.core.scoring.measurement import UNEQUAL_COST, UNEQUAL_RANGES
from alphasheet.report.parts import Value
from alphasheet.workbook.templates.page import spearman_brown

NO_SCORES = "No scores yet. Type or paste them on the Scores sheet."
_RANGES = 'IF(Partners>0,Tops-IF(Lowest<0,Lowest,0),"")'  # of the items in use
_DATES = (36526, 73050)  # 2000 to 2099: what a spreadsheet makes of an entry like 3/4

# A defined name, a label, the value while there are no scores, and the formula.
Working = tuple[str, str, Value, str]

# A row of the Workings sheet each, with a column per item. In a formula, {Name} is the item's own cell in
# that row, and {read}, {scores}, {r}, {links}, {c_row} and {c_column} are its part of a block.
STEPS: tuple[Working, ...] = (
    ("Names", "Item", "", 'IFERROR(IF({header}="","(no name)",{header}),"(no name)")'),
    ("Maxima", "Maximum, as stated", "", "{maximum}"),
    ("Keys", "Key", "", "{key}"),
    (
        "Strays",
        "First entry that is no score",
        "",
        'IFERROR(ADDRESS({above}+MATCH("x",{scores},0),{typed},4),"")',
    ),
    ("Entries", "Scores that were typed", 0, "COUNT({read})"),
    ("Counts", "Scores", 0, "COUNT({scores})"),
    ("Means", "Mean", "", 'IF({Counts}>0,AVERAGE({scores}),"")'),
    ("Lowest", "Lowest score", 0, "MIN({scores})"),
    ("Highest", "Highest score", 0, "MAX({scores})"),
    (
        "Tops",
        "What it is out of",
        0,
        'IF({Counts}=0,0,IF(ISNUMBER({Maxima}),{Maxima},IF({Keys}<>"",1,{Highest})))',
    ),
    (
        "Excesses",
        "Score above the maximum",
        "",
        'IF(AND({Counts}>0,{Highest}>{Tops}),ADDRESS({above}+MATCH({Highest},{scores},0),{typed},4),"")',
    ),
    ("Spreads", "Standard deviation", "", 'IF({Counts}<2,"",IF({Highest}>{Lowest},STDEV({scores}),0))'),
    (
        "Totals",
        "Is the total of the others",
        0,
        "IF(AND({Counts}>4,N({Spreads})>0,SUMPRODUCT(--(Highest>={Highest}))=1,"
        "SUMPRODUCT(ISNUMBER({scores})*(HalfTotals={scores}))={Counts}),1,0)",
    ),
    (
        "Difficulties",
        "Mean as a share of the maximum",
        "",
        'IF({Counts}=0,"",({Means}-MIN({Lowest},0))/IF({Tops}>MIN({Lowest},0),{Tops}-MIN({Lowest},0),1))',
    ),
    ("Partners", "Correlations", 0, "IF({Counts}>1,COUNT({r}),0)"),
    ("MeanRs", "Their mean", "", 'IF({Partners}>0,AVERAGE({r}),"")'),
    (
        "Unlinked",
        "Not linked to the first item in use",
        0,
        "IF({Partners}>0,IF(INDEX({links},FirstUsed)>0,0,1),0)",
    ),
    ("Stranded", "Items that only it correlates with", 0, "SUMPRODUCT(ISNUMBER({r})*(Partners=1))"),
    (
        "Neighbours",
        "An item that keeps a link without it",
        0,
        "SUMPRODUCT(MAX(ISNUMBER({r})*(Partners>1)*Places))",
    ),
    (
        # Without item v, a still reaches j unless G[a,j]·G[v,v] = G[a,v]·G[v,j], where G is the links block.
        "Kept",
        "Items still linked without it",
        0,
        "IF({Neighbours}=0,0,SUMPRODUCT(--(INDEX(Links,{Neighbours},0)*INDEX({links},{place})*(1-1E-10)"
        ">INDEX({links},{Neighbours})*{links})))",
    ),
    (
        "RsWithout",
        "Mean correlation without it",
        "",
        "IF(AND({Partners}>0,{Kept}>1,{Kept}=ItemsUsed-1-{Stranded}),"
        '(SUM(Correlations)-2*SUM({r}))/(SUM(Partners)-2*{Partners}),"")',
    ),
    (
        "AlphasWithout",
        "Alpha without it",
        "",
        'IF({RsWithout}="","",IF(1+({Kept}-1)*{RsWithout}>1E-12,'
        + spearman_brown("{RsWithout}", "{Kept}")
        + ',""))',
    ),
    (
        "RestVariances",
        "Variance of the other items' total",
        "",
        'IF({Partners}>0,SUM(Covariances)-SUM({c_row})-SUM({c_column})+{Spreads}^2,"")',
    ),
    (
        "ItemRests",
        "Correlation with that total",
        "",
        "IF(N({RestVariances})>1E-12*SUMSQ(Spreads),"
        '(SUM({c_row})-{Spreads}^2)/{Spreads}/SQRT({RestVariances}),"")',
    ),
    (
        "Shares",
        "Its share of the total's variance",
        "",
        'IF(N(TotalVariance)>0,SUM({c_row})/TotalVariance,"")',
    ),
    (
        # This and the next two follow `core.advice`, which has the reasons.
        "Ceilings",
        "Most that it could correlate",
        "",
        'IF({ItemRests}="","",MIN(1,SUM(IFERROR((SMALL({scores},Ranks+1)-SMALL({scores},Ranks))'
        "*NORMDIST(NORMSINV(Ranks/{Counts}),0,1,FALSE),0))/STDEVP({scores})))",
    ),
    ("Agreements", "Item-rest as a share of that", "", 'IF({ItemRests}="","",{ItemRests}/{Ceilings})'),
    (
        "Floors",
        "Least item-rest within chance",
        "",
        'IF(OR({ItemRests}="",{Counts}<4),"",TANH(MEDIAN(0,'
        "ATANH(Typical*{Ceilings})-CriticalZ/SQRT({Counts}-3),ATANH(Typical*{Ceilings})"
        f"-CriticalZ*SQRT(1/({{Counts}}-3)+({SOUND_SPREAD}*Typical*{{Ceilings}})^2))))",
    ),
)

# What stands in the way of an alpha, each with the sentence that says so.
MISREADINGS = {
    "Every entry is a score": (
        'IFERROR("Cell "&INDEX(Strays,MATCH(TRUE,Strays<>"",0))&" of the Scores sheet holds text, a date or '
        'an error that cannot be read as a score. Type a plain number, or leave the cell empty.","")'
    ),
    "Every maximum is a number": (
        'IFERROR("The maximum of "&INDEX(Names,MATCH("x",Maxima,0))&" is not a number. Correct it.","")'
    ),
    "No score is above its maximum": (
        'IFERROR("Cell "&INDEX(Excesses,MATCH(TRUE,Excesses<>"",0))&" of the Scores sheet is above the '
        'maximum of its item. Correct it, or raise the maximum.","")'
    ),
    "Nothing is outside the grid": (
        'IF({outside}>0,"The Scores sheet has scores or other numbers outside {grid}, the cells that are '
        "counted here. Move them inside or to another sheet, make a larger workbook, or run alphasheet "
        'report on this one.","")'
    ),
    "Column A holds names": (
        'IF(ISNUMBER(MODE({names})),"Column A of the Scores sheet is for names, but a number comes twice in '
        'it. If those are scores, move them to the right; if they are student numbers, correct one.","")'
    ),
    "No item is a total": (
        'IFERROR(INDEX(Names,MATCH(1,Totals,0))&" is the total of the other items, and would inflate alpha. '
        'Clear that column, or move it to another sheet.","")'
    ),
}
BOOKLET_MISREADINGS = {
    "Scores are in the student's booklet": (
        'IFERROR("Row "&(1+MATCH(TRUE,MMULT(ISNUMBER(Cleaned)*({booklets}<>"")*ISERROR(SEARCH({sets},'
        '{booklets})),TRANSPOSE(Places))>0,0))&" of the Scores sheet has a score in a grey cell. Clear it '
        '(even a 0), or change the booklet of that student.","")'
    ),
}
SHORTFALLS = {
    "There are enough scores": (
        f'IF(SUM(Counts)=0,"{NO_SCORES}",IF(ItemsUsed=0,"Not enough scores yet. Alpha needs two items, and '
        'two students who answered both and scored differently on each.",""))'
    ),
    "All items are linked": (
        'IFERROR("No students link "&INDEX(Names,MATCH(1,Unlinked,0))&" with "&INDEX(Names,FirstUsed)&", so '
        "there is no single alpha. Give some students items from both groups, or run alphasheet report, "
        'which analyses each group.","")'
    ),
}

# Array formulas on the test as a whole.
OVERALL: tuple[Working, ...] = (
    (
        "Problem",
        "First check that fails",
        NO_SCORES,
        'IFERROR(INDEX({checks},MATCH(TRUE,{checks}<>"",0)),"")',
    ),
    ("Misread", "Checks that mean a misreading", 0, 'SUM(--({misreadings}<>""))'),
    ("ItemsUsed", "Items with a correlation", 0, "SUM(--(Partners>0))"),
    ("FirstUsed", "The first of them", 0, "IFERROR(MATCH(TRUE,Partners>0,0),0)"),
    ("LastUsed", "The last item with an entry", 0, 'MAX(Places*((Counts>0)+(Strays<>"")>0))'),
    (
        "LastStudent",
        "The last student with an entry or a name",
        0,
        "IF(LastUsed=0,0,MAX((ROW({names})-{above})*(1-ISBLANK({entries})),"
        '(ROW({names})-{above})*(1-ISBLANK({names}))*ISERROR(FIND("Student ",{names}))))',
    ),
    ("BlankMeans", "What a blank means", "{blanks}", "{switch}"),
    ("TotalVariance", "Variance of the total", 0, "SUM(Covariances)"),
    (
        "Unequal",
        "Whether points differ enough to lower alpha",
        0,
        f"IF(ItemsUsed<2,0,IF(AND(MAX({_RANGES})>={UNEQUAL_RANGES}*MIN({_RANGES}),"
        f"1-SUMSQ({_RANGES})/SUM({_RANGES})^2<{1 - UNEQUAL_COST:g}*(1-1/ItemsUsed)),1,0))",
    ),
    ("Typical", "The typical item's agreement", 0, "IFERROR(MEDIAN(0,MEDIAN(Agreements),0.99),0)"),
    (
        "CriticalZ",
        "Standard errors beyond chance",
        0,
        f"IF(ItemsUsed=0,0,-NORMSINV({FALSE_ALARMS}/ItemsUsed))",
    ),
)


def correlation(x: str, y: str) -> str:
    """An array formula.

    CORREL takes the rounding error of a constant such as 0.1 for variation, and then gives 0 or ±1. Only
    those results get the slow check that both items vary.
    """
    r = f"CORREL({x},{y})"
    varies = (f'MAX(IF(ISNUMBER({b}),{a},""))>MIN(IF(ISNUMBER({b}),{a},""))' for a, b in ((x, y), (y, x)))
    checked = f'IF(AND({",".join(varies)}),{r},"")'
    return f'IFERROR(IF(Misread>0,"",IF(MOD(ROUND({r},3),1)<>0,{r},{checked})),"")'


def read_cell(cell: str, key: str = "", points: str = "") -> str:
    """The rule for what a cell means: its score, "" when it is missing, or "x".

    Text is a number only if that number, written out, is the same text, because NUMBERVALUE also takes
    dates. It may have two decimals: "1,250" could be either of two numbers. Where there is a `key`, an
    entry that is not a missing mark must be one letter or digit, and earns the `points` if the key has it.
    """
    digits = f'SUBSTITUTE(TRIM({cell}),",",".")'
    number = f'_xlfn.NUMBERVALUE({digits},".",",")'
    written = f'SUBSTITUTE(FIXED({number},{{0,1,2}},TRUE),",",".")'
    mark = f'OR(TRIM({cell})="",SUMPRODUCT(--EXACT(Marks,LOWER(TRIM({cell}))))>0)'
    text = f'IFERROR(IF({mark},"",IF(SUMPRODUCT(--({written}={digits}))>0,{number},"x")),"x")'
    unlikely = f"OR(MEDIAN({_DATES[0]},{cell},{_DATES[1]})={cell},ABS({cell})>1E+15)"
    other = f'IF(ISNA({cell}),"",IF(ISLOGICAL({cell}),{cell}+0,{text}))'
    score = f'IF(ISNUMBER({cell}),IF({unlikely},"x",{cell}+0),{other})'
    if key:
        earned = f'ISNUMBER(FIND("/"&UPPER(TRIM({cell}))&"/",{key}))*IF(ISNUMBER({points}),{points},1)'
        answer = f'IF(ISNA({cell}),"",IFERROR(IF({mark},"",IF(LEN(TRIM({cell}))=1,{earned},"x")),"x"))'
        score = f'IF({key}="",{score},{answer})'
    return f'IF(ISBLANK({cell}),"",{score})'
