#const horizon = 7.
street(hub,mill,1). street(mill,port,2).
depot(hub). capacity(3). battery(4).
weight(flour,2). origin(flour,hub). target(flour,mill).
weight(mail,1). origin(mail,mill). target(mail,port).
