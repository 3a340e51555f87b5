AllCops:
  NewCops: enable
  SuggestExtensions: false
  TargetRubyVersion: 2.7

# The wrapper is one anonymous class, so that an answer sees none of its names.
Metrics/BlockLength:
  Enabled: false

Metrics/AbcSize:
  Max: 20

# The defaults come from globals such as `$,`, which an answer may set.
Style/RedundantArgument:
  Enabled: false
