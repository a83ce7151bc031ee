#const horizon = 5.
street(hub,mill,1).
depot(hub). capacity(3). battery(3).
weight(flour,2). origin(flour,hub). target(flour,mill).
weight(salt,1). origin(salt,hub). target(salt,mill).
