#const horizon = 8.
street(hub,mill,1).
depot(hub). capacity(3). battery(3).
weight(flour,2). origin(flour,hub). target(flour,mill).
weight(salt,2). origin(salt,hub). target(salt,mill).
