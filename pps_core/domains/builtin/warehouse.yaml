# A warehouse with 42 local rules, each of which a person can miss, and 6 zones without one,
# where a person can imagine one. The robot collects a parcel, takes it to packing, and charges.
format: 1
title: Warehouse

floor:
  cell: 1.0
  drawing: |
    ################################################
    #..............................................#
    #..............................................#
    #..............................................#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..............................................#
    #..............................................#
    #..............................................#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..............................................#
    #..............................................#
    #..............................................#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..RR..#
    #..............................................#
    #..............................................#
    #..............................................#
    #..............................................#
    #..............................................#
    #..............................................#
    #..............................................#
    #..............................................#
    #..............................................#
    #..............................................#
    #..............................................#
    #..............................................#
    #..............................................#
    #..............................................#
    #P..................RRRRRRRR..................P#
    ################################################
  legend:
    R: {kind: furniture, label: Racks and benches}
    P: {kind: plant}

goals:
  - {name: parcel, icon: box, at: [33, 41]}
  - {name: packing, label: Packing bench, icon: person, at: [21, 2]}
  - {name: charger, icon: charger, at: [1, 23], presence: always}

# The order of the goals is taken as known, so every candidate is a local mistake.
mistakes: [missed, imagined]

zones:
  - {name: aisle A1, box: [[5, 16], [6, 21]], rule: one_way_north}
  - {name: aisle A2, box: [[9, 16], [10, 21]], rule: one_way_south}
  - {name: aisle A3, box: [[13, 16], [14, 21]], rule: one_way_north}
  - {name: aisle A4, box: [[17, 16], [18, 21]], rule: slow}
  - {name: aisle A5, box: [[21, 16], [22, 21]], rule: one_way_south}
  - {name: aisle A6, box: [[25, 16], [26, 21]], rule: one_way_north}
  - {name: aisle A7, box: [[29, 16], [30, 21]]}
  - {name: aisle A8, box: [[33, 16], [34, 21]], rule: one_way_south}
  - {name: aisle A9, box: [[37, 16], [38, 21]], rule: keep_out}
  - {name: aisle A10, box: [[41, 16], [42, 21]], rule: one_way_north}
  - {name: aisle B1, box: [[5, 25], [6, 30]], rule: one_way_south}
  - {name: aisle B2, box: [[9, 25], [10, 30]], rule: one_way_north}
  - {name: aisle B3, box: [[13, 25], [14, 30]], rule: one_way_north}
  - {name: aisle B4, box: [[17, 25], [18, 30]], rule: one_way_south}
  - {name: aisle B5, box: [[21, 25], [22, 30]]}
  - {name: aisle B6, box: [[25, 25], [26, 30]], rule: one_way_north}
  - {name: aisle B7, box: [[29, 25], [30, 30]], rule: one_way_south}
  - {name: aisle B8, box: [[33, 25], [34, 30]], rule: slow}
  - {name: aisle B9, box: [[37, 25], [38, 30]], rule: one_way_north}
  - {name: aisle B10, box: [[41, 25], [42, 30]], rule: one_way_south}
  - {name: aisle C1, box: [[5, 34], [6, 39]], rule: one_way_north}
  - {name: aisle C2, box: [[9, 34], [10, 39]], rule: one_way_south}
  - {name: aisle C3, box: [[13, 34], [14, 39]]}
  - {name: aisle C4, box: [[17, 34], [18, 39]], rule: one_way_north}
  - {name: aisle C5, box: [[21, 34], [22, 39]], rule: one_way_south}
  - {name: aisle C6, box: [[25, 34], [26, 39]], rule: slow}
  - {name: aisle C7, box: [[29, 34], [30, 39]], rule: one_way_north}
  - {name: aisle C8, box: [[33, 34], [34, 39]], rule: one_way_south}
  - {name: aisle C9, box: [[37, 34], [38, 39]], rule: one_way_north}
  - {name: aisle C10, box: [[41, 34], [42, 39]]}
  - {name: bay 1, box: [[3, 10], [5, 12]], rule: keep_out}
  - {name: bay 2, box: [[8, 10], [10, 12]], rule: slow}
  - {name: bay 3, box: [[13, 10], [15, 12]], rule: keep_out}
  - {name: bay 4, box: [[18, 10], [20, 12]]}
  - {name: bay 5, box: [[23, 10], [25, 12]], rule: keep_out}
  - {name: bay 6, box: [[28, 10], [30, 12]], rule: slow}
  - {name: bay 7, box: [[33, 10], [35, 12]], rule: keep_out}
  - {name: bay 8, box: [[38, 10], [40, 12]], rule: keep_out}
  - {name: bay 9, box: [[43, 10], [45, 12]], rule: slow}
  - {name: bay 10, box: [[3, 4], [5, 6]], rule: slow}
  - {name: bay 11, box: [[8, 4], [10, 6]], rule: keep_out}
  - {name: bay 12, box: [[13, 4], [15, 6]], rule: keep_out}
  - {name: bay 13, box: [[18, 4], [20, 6]], rule: slow}
  - {name: bay 14, box: [[23, 4], [25, 6]], rule: keep_out}
  - {name: bay 15, box: [[28, 4], [30, 6]]}
  - {name: bay 16, box: [[33, 4], [35, 6]], rule: keep_out}
  - {name: bay 17, box: [[38, 4], [40, 6]], rule: slow}
  - {name: bay 18, box: [[43, 4], [45, 6]], rule: keep_out}
