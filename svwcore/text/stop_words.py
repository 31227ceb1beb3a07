"""English function words: uninformative for topic classification, but informative for register and sentiment."""

ENGLISH_STOP_WORDS = frozenset(
    """
    a an the this that these those each every either neither some any no all both few many much more most other another
    such same own several
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers
    herself it its itself they them their theirs themselves who whom whose which what whatever whoever whichever
    anybody anyone anything everybody everyone everything nobody none nothing somebody someone something
    about above across after against along among around as at before behind below beneath beside besides between beyond
    by despite down during except for from in inside into near of off on onto out outside over per since through
    throughout to toward towards under until up upon via with within without
    and but or nor so yet if then than because although though unless whereas whether while when whenever where wherever
    why how however therefore thus hence
    am is are was were be been being have has had having do does did doing can cannot could may might must shall should
    will would ought
    not also again already always ever never here there now just only quite rather too very still even else often once
    i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd she'll it's it'll
    they're they've they'd they'll that's there's here's what's who's let's
    isn't aren't wasn't weren't haven't hasn't hadn't don't doesn't didn't can't couldn't mustn't shouldn't won't
    wouldn't
    """.split()  # noqa: SIM905
)
