# Compile each message library as one file: reading the headers is nearly all of the work.
function(compile_together)
  foreach(kind generator_py typesupport_c typesupport_cpp
               typesupport_fastrtps_c typesupport_fastrtps_cpp)
    if(TARGET ${PROJECT_NAME}__rosidl_${kind})
      set_target_properties(${PROJECT_NAME}__rosidl_${kind}
        PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL compile_together)
