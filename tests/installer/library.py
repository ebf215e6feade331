"""Excel's part on Windows: the add-in's VBA with xlwings' real DLL, and through it COM, behind its calls."""

import ctypes
import datetime
import locale
import uuid
from ctypes import POINTER, byref, c_long, c_uint, c_void_p
from typing import ClassVar

from pyopenvba.interpreter import EMPTY, MISSING, VBAArray, VBADate, VBAErrorValue
from pyopenvba.interpreter._values import error

from tests.hosts.excel.simulator import Excel
from tests.hosts.windows import OMITTED, error_cell

# VARENUM, from wtypes.h
VT_EMPTY, VT_I4, VT_R8, VT_DATE, VT_BSTR, VT_ERROR, VT_BOOL, VT_VARIANT = 0, 3, 5, 7, 8, 10, 11, 12
VT_ARRAY, VT_BYREF = 0x2000, 0x4000
GET_IDS_OF_NAMES, INVOKE = 5, 6
IID_NULL = uuid.UUID(int=0).bytes


class Variant(ctypes.Structure):
    class Value(ctypes.Union):
        _fields_ = (("whole", c_long), ("real", ctypes.c_double), ("pointer", c_void_p), ("_", c_void_p * 2))

    _anonymous_ = ("value",)
    _fields_ = (("kind", ctypes.c_ushort), ("value", Value))


class Parameters(ctypes.Structure):
    _fields_ = (("arguments", POINTER(Variant)), ("named", c_void_p), ("count", c_uint), ("n_named", c_uint))


class Failure(ctypes.Structure):
    _fields_ = (
        ("code", c_uint),
        ("source", c_void_p),
        ("description", ctypes.c_wchar_p),
        ("_", c_void_p * 5),
    )


def ole(name, *arguments, gives=c_long):
    function = getattr(ctypes.windll.oleaut32, name)
    function.restype = gives
    return function(*arguments)


def elements(array, count):
    """A SAFEARRAY of variants is laid out as a VBAArray is: the first subscript varies fastest."""
    data = c_void_p()
    assert ole("SafeArrayAccessData", array, byref(data)) == 0
    ole("SafeArrayUnaccessData", array)
    return (Variant * count).from_address(data.value) if count else []


def to_com(value):
    if isinstance(value, VBAArray):
        bounds = [number for low, high in value.bounds for number in (high - low + 1, low)]
        shape = len(value.bounds), (c_long * len(bounds))(*bounds)
        array = ole("SafeArrayCreate", VT_VARIANT, *shape, gives=c_void_p)
        elements(c_void_p(array), value.size)[:] = list(map(to_com, value.items))
        return Variant(VT_ARRAY | VT_VARIANT, pointer=array)
    if value is EMPTY:
        return Variant(VT_EMPTY)
    if value is MISSING or isinstance(value, VBAErrorValue):
        return Variant(VT_ERROR, whole=OMITTED if value is MISSING else error_cell(value.number))
    if isinstance(value, VBADate):
        days = (value.to_datetime() - datetime.datetime(1899, 12, 30)) / datetime.timedelta(days=1)
        return Variant(VT_DATE, real=days)
    if isinstance(value, str):
        return Variant(VT_BSTR, pointer=ole("SysAllocString", str(value), gives=c_void_p))
    if isinstance(value, bool):
        return Variant(VT_BOOL, whole=-value)
    return Variant(VT_I4, whole=value) if isinstance(value, int) else Variant(VT_R8, real=value)


def from_com(variant):
    if variant.kind == VT_ARRAY | VT_VARIANT:
        array, low, high, bounds = c_void_p(variant.pointer), c_long(), c_long(), []
        for dimension in range(1, ole("SafeArrayGetDim", array) + 1):
            ole("SafeArrayGetLBound", array, dimension, byref(low))
            ole("SafeArrayGetUBound", array, dimension, byref(high))
            bounds.append((low.value, high.value))
        return VBAArray(bounds, items=list(map(from_com, elements(array, VBAArray(bounds).size))))
    if variant.kind == VT_BSTR:
        return ctypes.wstring_at(variant.pointer) if variant.pointer else ""
    return {VT_I4: variant.whole, VT_R8: variant.real}[variant.kind]


def invoke(dispatch, name, arguments):
    """A late-bound call. VBA passes its variables by reference, and the last one first."""

    def method(place, *values):
        kinds = [c_long if isinstance(value, int) else c_void_p for value in values]
        return ctypes.WINFUNCTYPE(c_long, *kinds)(place, "")(dispatch, *values)

    member, answer, failure = c_long(), Variant(), Failure()
    if method(GET_IDS_OF_NAMES, IID_NULL, byref(ctypes.c_wchar_p(name)), 1, 0, byref(member)):
        raise error(462)
    values = [to_com(argument) for argument in reversed(arguments)]
    references = [Variant(VT_BYREF | VT_VARIANT, pointer=ctypes.addressof(value)) for value in values]
    parameters = Parameters((Variant * len(values))(*references), None, len(values), 0)
    if code := method(
        INVOKE, member.value, IID_NULL, 0, 3, byref(parameters), byref(answer), byref(failure), None
    ):
        raise error(440, failure.description or f"COM error {code & 0xFFFFFFFF:X}")
    return from_com(answer)


class WindowsExcel(Excel):
    """They all share one library, and so one Python, until `quit`."""

    running: ClassVar[list] = []

    def __init__(self, addin):
        super().__init__(addin, server=None)
        ctypes.oledll.ole32.CoInitialize(None)
        self.running.append(self)
        self.loaded = []

    def _load(self, path):
        load = ctypes.windll.kernel32.LoadLibraryA
        load.restype = c_void_p
        handle = load(path.encode(locale.getencoding()))
        self.library = handle and ctypes.WinDLL(path, handle=handle)
        self.loaded += [handle] * bool(handle)
        return int(bool(handle))

    def _start(self, line, mode):
        super()._start(line, mode)
        answer = Variant()
        if self.library.XLPyDLLActivateAuto(byref(answer), line.encode(locale.getencoding()), mode):
            return from_com(answer)
        self.server = c_void_p(answer.pointer)
        return ""

    def _call_udf(self, *arguments):
        return invoke(self.server, "CallUDF", arguments)

    @classmethod
    def quit(cls):
        """As when Excel ends: the library ends its Python, and is unloaded."""
        for excel in cls.running:
            for line in excel.seen.commands:
                excel._start(line, -1)
        while cls.running:
            for handle in cls.running.pop().loaded:
                ctypes.windll.kernel32.FreeLibrary(c_void_p(handle))
