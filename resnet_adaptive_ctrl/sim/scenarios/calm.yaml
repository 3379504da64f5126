# The x500 in still air.
airframe: x500
