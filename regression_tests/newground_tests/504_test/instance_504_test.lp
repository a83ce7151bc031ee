offer(a,b,1). offer(a,c,2). offer(b,c,1). offer(b,d,2). offer(c,d,1). offer(a,d,3).
gateway(a). armour_price(1). budget(8). ports(b,2).
