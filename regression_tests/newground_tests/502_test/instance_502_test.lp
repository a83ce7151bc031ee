part((eco;turbo),cpu). part((plain;ecc),ram). part((hdd;ssd),disk). part(raid,card).
accepts(socket,cpu). accepts((dimm1;dimm2),ram). accepts((bay;slot),disk). accepts(slot,card).
follows(dimm1,dimm2). least(cpu,1). least(ram,1). stock(ssd,1).
provides((hdd;ssd),storage). provides(raid,mirror). provides(ecc,parity).
implies(mirror,checks). implies(checks,parity). implies(parity,checks).
wanted(storage). requires(turbo,checks). conflict(raid,ssd).
watts(basic,6). watts(strong,9).
draw(eco,2). draw(turbo,4). draw((plain;ecc;ssd;raid),1). draw(hdd,2).
price((eco;ecc;ssd;strong;large),2). price(turbo,3).
price((plain;hdd;raid;basic;small),1).
budget(11).
