dom_x(1..3).
{pick_x(1..3); sat; aux_1; _ng_sat; prec(1,2)}.
