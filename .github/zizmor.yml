rules:
  unpinned-uses:
    config:
      policies:
        # Examples must stay readable. Renovate pins this repository's own workflows to digests.
        '*': ref-pin
