# The fingers of real arms.
"the {arm} arm's fingers have let go of {thing}; finish the step, or close them": "{arm}臂的夹爪已松开{thing}；请完成该步骤，或重新夹紧"
"the {arm} arm's fingers may be closed on {part}; finish the step, or open them": "{arm}臂的夹爪可能夹着{part}；请完成该步骤，或张开夹爪"
"the {arm} arm's fingers could close on {part}; go to the mark, or draw back": "{arm}臂的夹爪可能会夹住{part}；请移到标记位，或先退开"
"a gripper's opening is between 0 and 1, not {opening}": "夹爪的开度应在 0 到 1 之间，而不是 {opening}"
