configure_file(freshet_cluster.py ${PROJECT_BINARY_DIR}/freshet-cluster COPYONLY)
