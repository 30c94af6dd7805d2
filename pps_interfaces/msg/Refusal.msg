# Why a request was not met. A refused request has changed nothing. The causes are HTTP statuses.

uint16 NONE=0
uint16 INVALID=400
uint16 UNKNOWN_TOKEN=401
uint16 NOT_ADMITTED=403
uint16 NOT_FOUND=404
uint16 CONFLICT=409
uint16 TOO_MANY=429
uint16 UNAVAILABLE=503
uint16 NOT_STORED=507

uint16 cause
string message  # one line that a participant may read
