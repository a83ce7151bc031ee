part((eco;turbo),cpu). part((hdd;ssd),disk).
accepts(socket,cpu). accepts((bay1;bay2),disk).
follows(bay1,bay2). least(cpu,1). least(gpu,1). stock(ssd,1).
provides(ssd,cache). implies(cache,storage). requires(turbo,storage).
wanted(boot). provides((eco;turbo),boot). conflict(turbo,hdd).
watts(basic,5). watts(strong,9).
draw(eco,2). draw(turbo,4). draw(ssd,1). draw(hdd,2).
price((eco;ssd;strong;large),2). price(turbo,3). price((hdd;basic;small),1).
budget(9).
