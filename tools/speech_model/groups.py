"""The groups of corpus sources that are held out together. A similar source in training would hide the domain shift."""

# Each name lists the spoken sources, then the written ones. Every source is in exactly one group.
SOURCE_GROUPS = {
    "software podcasts; vendors' docs": (
        *("changelog", "python_bytes", "haskell_interlude"),
        *("aws", "ms_cpp", "ms_win32", "ms_powershell", "ms_efcore"),
    ),
    "briefings; Wikipedia": ("whitehouse_briefings", "wikipedia", "wikipedia_2015", "wikipedia_tail"),
    "meetings, court; law, science, textbooks": (
        *("fomc", "welsh_committees", "ami_meetings", "icsi_meetings", "scotus_arguments"),
        *("scotus_opinions", "science", "fomc_minutes", "beige_book", "openstax"),
        *("openstax_government", "openstax_business", "openstax_philosophy", "openstax_college_success"),
    ),
    "Rev's transcripts; projects' docs": (
        *("earnings_calls_qa", "rev16_podcasts"),
        *("mdn", "github_docs", "kubernetes", "python_docs", "peps", "postgresql"),
    ),
    "testimony; reports": (
        *("uk_covid_inquiry", "uk_post_office_inquiry", "warren_commission_testimony", "congress_hearings"),
        *("gao_reports", "commission_911_report"),
    ),
    "conversation; literature": (
        *("crd3_roleplay", "farms_to_freeways_oral_history", "ccpe_movies"),
        *("primock_consultations", "aci_clinic_visits"),
        *("novels_narration", "essays_1910s", "memoirs_letters"),
    ),
    "interviews, lectures, radio; news, blog": (
        *("australian_radio_interviews", "audrey_tang_conversations", "py4e_lectures"),
        *("nasa_missions", "scout_robot_commands"),
        *("wikinews", "australian_press_releases", "blog_18f"),
    ),
}
