"""What labels say, in many languages. A label is a hint: the evidence is in the scores."""

import re
import unicodedata
from functools import lru_cache

from alphasheet.reading.cells import tidy

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ACCENT = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W\d_]+|[%#⌀∑]")
_PLAIN_LETTERS = str.maketrans("łıº°", "lioo")


def _split(text: str) -> list[str]:
    text = tidy(text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
        text = text.translate(_PLAIN_LETTERS).lower()
    return _WORD.findall(text)


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    """The words of a label, without case, accents or digits.

    >>> words_of("StudentID"), words_of("Média (0-20)")
    (('student', 'id'), ('media',))
    """
    return tuple(_split(_CAMEL.sub(" ", text)))


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(_split(text))


def has(text: str, known: frozenset[str]) -> bool:
    """Whether any word of the label is one of these."""
    return not known.isdisjoint(words_of(text))


def only(text: str, known: frozenset[str], beside: frozenset[str] = frozenset()) -> bool:
    """Whether the label has one of these words, and no other that matters."""
    return has(text, known) and all(
        word in known or word in beside or word in _SMALL for word in words_of(text)
    )


_SMALL = vocabulary("of the in per your s n de du des la le l d del da do di der von van pro na")

NAME = vocabulary("""
    name names surname forename firstname lastname nachname vorname familienname nom prénom nombre nombres
    apellido apellidos nome sobrenome apelido cognome naam voornaam achternaam namn förnamn efternamn navn
    nimi imię nazwisko jméno příjmení név nume ad adı soyad soyadı isim nama имя фамилия фио прізвище όνομα
    επώνυμο 氏名 名前 姓名 이름 성명 الاسم שם
""")
GIVEN_NAME = vocabulary("first given firstname forename vorname prénom voornaam förnamn imię имя")
PERSON = NAME | vocabulary("""
    student students pupil pupils learner candidate participant respondent person examinee user child case
    schüler schülerin teilnehmer élève élèves étudiant alumno alumna estudiante aluno estudante alunno
    studente leerling elev oppilas uczeń žák öğrenci siswa ученик студент учень 学生 学生姓名 生徒 학생
""")
BESIDE_PERSON = vocabulary("first last full given family middle preferred completo famille und and y e et i")
ID = vocabulary("""
    id ids sid uid pid studentid userid username login email mail matricule matrícula matricola
    matrikelnummer matrikelnr matrikel identifier identifiant kennung dni nif nia ine pesel nis nisn
    leerlingnummer studentnummer schülernummer 学号 学籍番号 학번
""")
NUMBERING = vocabulary("""
    # no nr num number nummer numéro número nro lfd lp sl sr sno serial index row roll seat code código
    kod record unnamed sıra pořadí 番号 出席番号 序号 编号 번호 номер п
""")
ITEM = vocabulary("""
    item items question questions q qn task tasks exercise ex problem criterion criteria assignment
    assessment quiz test topic skill homework hw lab variable aufgabe aufgaben frage übung kriterium exercice
    tâche pregunta ejercicio tarea reactivo questão pergunta exercício domanda quesito esercizio vraag opgave
    opdracht fråga uppgift oppgave spørsmål tehtävä zadanie pytanie úloha otázka feladat soru soal вопрос
    задание задача 問 問題 設問 题 题目 题号 第 문항
""")
SCORE = vocabulary("""
    score scores points point pts mark marks grade grades result results earned punkte punktzahl pkt note
    bewertung ergebnis notes résultat puntos puntuación puntaje nota calificación resultado pontos pontuação
    avaliação classificação punti punteggio voto valutazione punten cijfer poäng betyg poeng karakter pisteet
    arvosana punkty wynik ocena body známka pont punctaj conceito jegy puan nilai skor балл баллы оценка 点数
    得点 得分 分数 成绩 成績 점수
""")
BESIDE_SCORE = vocabulary("""
    final finale current course overall raw scaled weighted letter term exam out max adjusted calculated
    unposted override real curved
""")
# Words that name a figure worked out from others, and that no one is called.
TOTAL = vocabulary("""
    total totals subtotal average averages avg overall summe gesamt gesamtpunkte gesamtpunktzahl gesamtnote
    endnote zwischensumme insgesamt durchschnitt gesamtdurchschnitt klassendurchschnitt mittelwert schnitt
    moyenne promedio totale totali totaal subtotaal gemiddelde gemiddeld eindcijfer totalt medel medelvärde
    gjennomsnitt gennemsnit yhteensä keskiarvo razem średnia celkem součet průměr összesen átlag toplam
    ortalama jumlah rata итого итог всего сумма среднее средний разом σύνολο 合計 合计 总分 總分 小計 小计
    平均 平均点 平均分 均分 합계 총점 평균 المجموع
""")
SUM = TOTAL | vocabulary("sum tot mean somme somma suma summa soma som media moy ø ⌀ σ ∑")
MEAN = vocabulary("""
    average averages avg mean overall durchschnitt mittelwert schnitt moyenne moy promedio media gemiddelde
    gemiddeld medel średnia průměr ortalama rata среднее 平均 平均点 平均分 평균
""")
SHARE = vocabulary("""
    % percent percentage pct prozent pourcentage porcentaje porcentagem percentagem percentuale procent yüzde
    процент відсоток persen 得分率 得点率 百分比
""")
STANDING = vocabulary("""
    rank ranking position place percentile stanine decile quartile gpa z rang platz classement puesto posición
    posição posizione plaats miejsce место місце peringkat 順位 排名 名次 班级排名 年级排名 等级 評定 석차
    correct incorrect wrong answered attempted missing pass passed bestanden aprobado admis best diff
    difference gain improvement
""")
MOST = vocabulary("""
    max maximum maxima maximal maximale maxpunkte maxpoäng höchstpunktzahl máximo máxima máximos massimo
    massimi maxim maks maksimum макс максимум
""")
POSSIBLE = vocabulary("""
    possible available out worth full mögliche möglich erreichbar erreichbare barème possibles sur posibles
    posible possíveis cotação possibili behalen 満点 配点 分值 滿分 满分 만점 배점
""")
STATISTIC = (
    SUM
    | SHARE
    | MOST
    | vocabulary("""
    median mode min minimum mínimo highest lowest high low range sd std stdev stddev dev deviation variance
    var count difficulty facility discrimination correlation alpha cronbach kr weight weights weighting
    correct standardabweichung varianz anzahl gewicht gewichtung médiane écart coefficient coef coeff mediana
    desviación desvio peso mediaan weging
""")
)
BESIDE_STATISTIC = (
    SCORE
    | ITEM
    | vocabulary("""
    class group grand standard st type value p s klasse classe clase grupo turma klas générale general geral
    te típica padrão if dropped deleted
""")
)
KEY = vocabulary("""
    key keys answerkey solution solutions lösung lösungen musterlösung schlüssel lösungsschlüssel corrigé clé
    clave solución gabarito chave chiave soluzione sleutel facit fasit klucz klíč anahtar anahtarı kunci ключ
    正解 正答 答案 标准答案 정답
""")
RIGHT = vocabulary(
    "correct right richtig richtige bonne bonnes correcta correctas correta corretta juiste poprawna"
)
ANSWER = vocabulary("""
    answer answers response responses antwort antworten réponse réponses respuesta respuestas resposta
    risposta risposte antwoord svar cevap jawaban ответ
""")
KEY_LABEL = KEY | RIGHT | ANSWER
ATTEMPT = vocabulary(
    "attempt attempts try versuch tentative intento tentativa tentativo poging försök попытка"
)
GROUP = vocabulary("""
    class section group period cohort team set stream form booklet version variant school campus room teacher
    homeroom house department institution klasse gruppe kurs heft schule classe groupe clase grupo curso
    sección turma gruppo sezione klas groep klass luokka klasa grupa třída sınıf şube kelas класс группа
    вариант 組 クラス 班级 반
""")
WAVE = vocabulary("wave time timepoint occasion welle messzeitpunkt")
TOPIC = vocabulary("""
    topic topics skill strand domain specialty speciality subject area theme objective outcome thema
    themenbereich kompetenz thème compétence tema onderwerp
""")
SITTING = vocabulary("paper sitting session week day quiz test exam p w klausur épreuve")
STANDARD = vocabulary("angoff standard standards")
GRADE = vocabulary("grade level band note nota voto cijfer betyg")
VERSION = vocabulary("version booklet variant variante versie versão versión heft вариант")
MARKER = vocabulary("""
    marker rater judge grader examiner assessor reviewer scorer coder observer prüfer korrektor gutachter
    correcteur examinateur juge evaluador corrector avaliador beoordelaar
""")
ORDER = vocabulary("order map reihenfolge ordre orden ordem ordine volgorde")
EXTRA = vocabulary("bonus extra zusatz")
# Pieces of work that get a mark.
WORK = EXTRA | vocabulary("""
    essay exam final midterm project oral report paper participation presentation quiz test homework hw lab
    assignment task exercise problem practical coursework portfolio optional klausur aufsatz aufgabe übung
    examen exame esame exercice ejercicio tarea prueba prova
""")
PUPIL = vocabulary("student students pupil pupils learner candidate schüler élève alumno aluno leerling")
# Facts that no test marks and no scale rates.
NEVER_MARKED = vocabulary("""
    id ids age old timestamp gender sex country alter geschlecht âge sexe edad sexo género idade sesso
    leeftijd geslacht płeć пол 性別 性别 성별
""")
TIMING = vocabulary("time rt duration seconds ms latency timer zeit dauer temps tiempo")
# Facts about students that are also the names of criteria or topics.
MAY_BE_MARKED = vocabulary("attendance time comments feedback number code weight frequency count")
FACT = (
    ID
    | NUMBERING
    | ATTEMPT
    | GROUP
    | PERSON
    | vocabulary("""
    age old gender sex year yr semester level education income born birth birthday dob date timestamp time
    duration minutes mins seconds days absences absent attendance tardies late phone zip postcode country
    status comment comments remarks feedback wave condition consent weight from to min lower upper threshold
    cutoff boundary target predicted count frequency
    alter geschlecht jahr jahrgang geburtsjahr datum dauer zeit fehltage
    fehlstunden bemerkung ab bis anzahl âge sexe année durée temps edad sexo género año fecha duración tiempo
    faltas idade ano série data età sesso anno assenze ausencias asistencia retards retardos lates lateness
    devamsızlık nieobecności пропуски afwezigheid frånvaro hiányzás 欠席 欠席日数 缺勤 座號 班級 leeftijd
    geslacht jaar leerjaar ålder kön ikä wiek płeć czas rok věk yaş cinsiyet usia возраст пол 年齢 性別 学年
    年龄 性别 年级 나이 성별 학년
""")
)
BESIDE_FACT = BESIDE_PERSON | vocabulary("""
    grade what which is how are you years taken spent start end started completed completion submitted
    submission % tutor key test exam sis external custom response subject highest address bound limit at on
""")


def item_number(name: str) -> str:
    """What "Q7" and "Question 7" have in common."""
    number = re.fullmatch(r"\D*(\d+)\W*", name)
    return number[1].lstrip("0") if number else tidy(name)
