name: Tempter of the Bone
uuid: @UUID@
validation: default
limits:
  memory: 256
