none: []
