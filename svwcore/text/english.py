"""English language detection. Other languages borrow "okay", "cool" and "super", which the model would flag."""

import re

from svwcore.text.placeholders import mask_code_and_urls

# Words that are common in other languages too ("a", "in", "is", "no", "so", "was") are on neither list.
_ENGLISH = """
    about actually after again all and any anyway are aren't back be because been before but by can can't could did
    didn't does doesn't don't even every from get going gonna got guess had has have here here's how i'd i'll i'm i've
    if into isn't it it's its kind kinda know let's like little lot make maybe more much my need not now of one only or
    other our out pretty really right same see she should some something still stuff than that that's the their them
    then there there's these they thing things think this those through too up very wanna way we'll we're we've well
    were what what's when where which while who why with won't work works would yeah you you'll you're you've your
"""
_OTHER = """
    aber auch auf aus bei bitte dann das dass dein dem den der des diese doch du ein eine einfach es ganz geht gibt gut
    haben hier ich ihr ist ja jetzt kann mal mehr mit nein nicht noch nur oder schon sehr sich sie sind und uns wie wir
    wird zu zum
    alors au avec bien bon c'est ce cela ces cette dans de donc elle en est et faire fait il ils j'ai je la le les mais
    merci n'est ne nous oui pas peut pour que qui sont sur tout trop tu un une votre vous
    ahora algo aqui bueno como con cuando del el ella entonces esa ese eso esta este esto gracias hacer hola las lo los
    mucho muy nada para pero por porque puede pues se ser si su tiene todo una vale vamos verdad
    agora bem da ela ele essa esse eu isso mas muito na nos obrigado ou pode seu sua tem tudo uma
    adesso allora anche che ci cosa della di ecco gli grazie molto nel ora perche puoi questa questo quindi sono tutto
    als dat deze dit dus echt een er geen goed heb heeft het ik kan maar met naar niet nog nu om ook te voor wel zijn
    att av bara det ett ikke inte jag jeg med mycket och og som til vi
    ale bardzo co czy dobra jak jako jest jsem jsou nie od po tak teraz tego za
    bir bu daha gibi ile olarak tamam ve
    ada adalah akan anda bisa dan dari dengan ini itu kita saya tidak untuk yang
    ei kun mutta niin nyt ovat
    az egy ez hogy meg nem
    acum mai pentru sau
"""
# A two-letter word has half a vote, because many are also commands: "su", "du", "vi".
_VOTES = {word: -1 if len(word) > 2 else -0.5 for word in _OTHER.split()} | dict.fromkeys(_ENGLISH.split(), 1)
_DECISIVE_FOREIGN_VOTES = -1.5
_LOANWORDS = frozenset(("voilà", "café", "naïve", "cliché", "déjà", "passé", "touché", "résumé", "über"))
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_LAST_LATIN = "\u024f"


def is_english(sentence: str, context: str = "") -> bool:
    """Return False if `sentence` has more evidence of another language than of English.

    One foreign word may be the name of a program ("Oops, jest crashed!"). Then, and on a tie ("Wow!"), `context`
    decides: the sentence with a few hundred surrounding characters.
    """
    votes = _sum_votes(sentence)
    if votes > 0 or votes <= _DECISIVE_FOREIGN_VOTES:
        return votes > 0
    return _sum_votes(context or sentence) > -1


def _sum_votes(text: str) -> float:
    return sum(map(_get_vote, _WORD.findall(mask_code_and_urls(text).replace("’", "'"))))


def _get_vote(word: str) -> float:
    lowercase = word.lower()
    if word.isascii():
        return 0 if len(word) > 1 and word.isupper() else _VOTES.get(lowercase, 0)  # "DES" and "SE" are acronyms.
    if max(word) > _LAST_LATIN:
        # A lone Greek letter is a symbol. Scripts without spaces put many words in a run, so length counts.
        return -((len(word) + 2) // 4)
    return 0 if lowercase in _LOANWORDS or word.istitle() else -1  # A name keeps its accents in English.
