---
# The argument specification has checked all there is.
