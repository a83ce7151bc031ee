age(ann,12). age(bob,40).
