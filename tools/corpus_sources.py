"""The origin and licence of each corpus source, for the credits in a model's metadata."""

from collections.abc import Iterable
from typing import NamedTuple

MODEL_LICENCE = "CC BY-SA 4.0"


class Source(NamedTuple):
    name: str
    origin: str  # A GitHub repository, unless it says Debian.
    licence: str


_PUBLIC = "US public domain"
SOURCES = {
    "changelog": Source("Changelog podcasts", "thechangelog/transcripts", "CC BY-SA 4.0"),
    "python_bytes": Source("Python Bytes podcast", "mikeckennedy/python_bytes_show_notes", "MIT"),
    "haskell_interlude": Source("Haskell Interlude", "haskellfoundation/haskellfoundation.github.io", "Apache-2.0"),
    "whitehouse_briefings": Source("White House briefings", "RIstiaque/Country-Counting-from-Press-Briefings", _PUBLIC),
    "fomc": Source("Federal Reserve meetings", "erialc-cal/NLP-FOMC", _PUBLIC),
    "ami_meetings": Source("AMI meeting corpus", "Yale-LILY/QMSum", "MIT; CC BY 4.0"),
    "icsi_meetings": Source("ICSI meeting corpus", "Yale-LILY/QMSum", "MIT; CC BY 4.0"),
    "welsh_committees": Source("Welsh Parliament committees", "Yale-LILY/QMSum", "MIT; Open Government Licence"),
    "earnings_calls_qa": Source("Earnings calls, transcribed by Rev", "revdotcom/speech-datasets", "CC BY-SA 4.0"),
    "rev16_podcasts": Source("Podcasts, transcribed by Rev", "revdotcom/speech-datasets", "CC BY-SA 4.0"),
    "wikipedia": Source("Wikipedia, core articles", "JohanMadsen/02807_Project", "CC BY-SA 3.0"),
    "wikipedia_2015": Source("Wikipedia, 2015", "jason-feng/wikiVisual", "CC BY-SA 3.0"),
    "wikipedia_tail": Source("Wikipedia, short articles", "matthewsilver/wikiextractor", "CC BY-SA 3.0"),
    "aws": Source("AWS user guides", "awsdocs", "CC BY-SA 4.0"),
    "ms_cpp": Source("Microsoft C++ docs", "MicrosoftDocs/cpp-docs", "CC BY 4.0"),
    "ms_win32": Source("Win32 docs", "MicrosoftDocs/win32", "CC BY 4.0"),
    "ms_powershell": Source("PowerShell docs", "MicrosoftDocs/PowerShell-Docs", "CC BY 4.0"),
    "ms_efcore": Source("Entity Framework docs", "dotnet/EntityFramework.Docs", "CC BY 4.0"),
    "mdn": Source("MDN Web Docs", "glasser/content", "CC BY-SA 2.5"),
    "github_docs": Source("GitHub Docs", "Uturn530/docs", "CC BY"),
    "kubernetes": Source("Kubernetes docs", "chenrui333/website", "CC BY 4.0"),
    "python_docs": Source("Python docs", "Debian python3.11-doc", "PSF"),
    "peps": Source("Python Enhancement Proposals", "python/peps", "public domain or CC0"),
    "postgresql": Source("PostgreSQL docs", "Debian postgresql-doc-15", "PostgreSQL"),
    "scotus_opinions": Source("US Supreme Court opinions", "vdavez/scotus-servo", _PUBLIC),
    "science": Source("Research articles", "UCDenver-ccp/CRAFT, elsevierlabs/OA-STM-Corpus", "CC BY"),
    "openstax": Source("OpenStax economics", "openstax/osbooks-principles-economics-bundle", "CC BY 4.0"),
    "crd3_roleplay": Source("Critical Role captions (CRD3)", "RevanthRameshkumar/CRD3", "CC BY-SA 4.0"),
    "farms_to_freeways_oral_history": Source(
        "Farms to Freeways oral histories",
        "Language-Research-Technology/corpus-tools-farms-to-freeways",
        "CC BY 3.0 AU",
    ),
    "ccpe_movies": Source("Google CCPE film dialogues", "sunnweiwei/user-satisfaction-simulation", "CC BY 4.0"),
    "scout_robot_commands": Source("SCOUT robot commands", "USArmyResearchLab/ARL-SCOUT", "CC0"),
    "primock_consultations": Source("PriMock57 consultations", "babylonhealth/primock57", "CC BY 4.0"),
    "aci_clinic_visits": Source("ACI-Bench clinic visits", "wyim/aci-bench", "CC BY 4.0"),
    "nasa_missions": Source("NASA mission transcripts", "Spacelog/Spacelog", _PUBLIC),
    "warren_commission_testimony": Source(
        "Warren Commission testimony",
        "GITenberg/Warren-Commission--8-of-26---Hearings-Vol.-VIII--of-15-_44008",
        _PUBLIC,
    ),
    "scotus_arguments": Source("US Supreme Court arguments", "joyce-john/supreme_court_oral_arguments", _PUBLIC),
    "congress_hearings": Source("US congressional hearings", "dlabctawg/congress_hearings", _PUBLIC),
    "australian_radio_interviews": Source(
        "Australian prime ministers' interviews", "wragge/pm-transcripts", "CC BY 3.0 AU"
    ),
    "uk_covid_inquiry": Source("UK Covid-19 Inquiry", "dracos/uk-covid19-inquiry", "Open Government Licence 3.0"),
    "uk_post_office_inquiry": Source("Post Office Horizon IT Inquiry", "dracos/pohi", "Open Government Licence 3.0"),
    "audrey_tang_conversations": Source("Audrey Tang's conversations", "audreyt/transcript", "CC0"),
    "py4e_lectures": Source("Python for Everybody lectures", "csev/py4e", "CC BY 4.0"),
    "wikinews": Source("Wikinews", "vanatteveldt/wikinews", "CC BY 2.5"),
    "australian_press_releases": Source(
        "Australian prime ministers' press releases", "wragge/pm-transcripts", "CC BY 3.0 AU"
    ),
    "fomc_minutes": Source("Federal Reserve minutes", "yu-cheng-kuo-28/text-mining-on-fomc-minutes", _PUBLIC),
    "beige_book": Source("Federal Reserve Beige Book", "oscarsuen/beige-book", _PUBLIC),
    "gao_reports": Source("GAO reports", "ucsd-cse15l-f22/docsearch", _PUBLIC),
    "commission_911_report": Source("9/11 Commission report", "ucsd-cse15l-f22/docsearch", _PUBLIC),
    "blog_18f": Source("18F blog", "18F/18f.gsa.gov", "US public domain; CC0"),
    "openstax_government": Source(
        "OpenStax American government", "openstax/osbooks-american-government at 66eaf0f", "CC BY 4.0"
    ),
    "openstax_business": Source("OpenStax business", "openstax/osbooks-introduction-business at cb99498", "CC BY 4.0"),
    "openstax_philosophy": Source(
        "OpenStax philosophy", "openstax/osbooks-introduction-philosophy at 068c874", "CC BY 4.0"
    ),
    "openstax_college_success": Source(
        "OpenStax college success", "openstax/osbooks-college-success-bundle", "CC BY 4.0"
    ),
    "novels_narration": Source("Novels by Fitzgerald and Cather", "standardebooks", "US public domain; CC0"),
    "essays_1910s": Source("Essays by Keynes, Dewey and Chesterton", "standardebooks", "US public domain; CC0"),
    "memoirs_letters": Source("Memoirs by Keller, Washington and Addams", "standardebooks", "US public domain; CC0"),
}
DOCUMENTATION = (
    *("aws", "ms_cpp", "ms_win32", "ms_powershell", "ms_efcore"),
    *("mdn", "github_docs", "kubernetes", "python_docs", "postgresql"),
)


def get_credits(source_names: Iterable[str]) -> list[dict[str, str]]:
    return [SOURCES[name]._asdict() for name in sorted(set(source_names))]
